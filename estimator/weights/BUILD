load("//tools:rules.bzl", "embed_file")

package(default_visibility = ["//estimator:__pkg__"])

exports_files(glob(["*.safetensors"]))

embed_file(
    name = "model_bytes",
    src = "pretrained.safetensors",
    function = "ShippedModel",
)

embed_file(
    name = "model_of_two_bytes",
    src = "pretrained_two.safetensors",
    function = "ShippedModelOfTwo",
)
