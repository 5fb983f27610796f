# What other workspaces may depend on to train models. It links LibTorch and Open MPI.

[
    alias(
        name = name,
        actual = "//neural:" + name,
        visibility = ["//visibility:public"],
    )
    for name in [
        "families",
        "neural_operator",
        "ranks",
        "trainer",
    ]
]
