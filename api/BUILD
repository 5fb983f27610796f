# What other workspaces may depend on. None of it links LibTorch; //api/training does.

[
    alias(
        name = target.split(":")[1],
        actual = target,
        visibility = ["//visibility:public"],
    )
    for target in [
        "//densities:joint_file",
        "//estimator:bands",
        "//estimator:conditional_density",
        "//estimator:diagnostics",
        "//estimator:filter",
        "//estimator:joint_check",
        "//estimator:joint_model",
        "//estimator:table_model",
        "//io:file",
        "//io:table",
        "//neural/kernels:model_file",
        "//neural/kernels:runtime",
        "//operators:bounds",
        "//operators:condition",
        "//operators:graph_measure",
        "//operators:pair_bounds",
    ]
]
