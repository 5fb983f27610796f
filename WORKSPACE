workspace(name = "condop")

load("//tools:repositories.bzl", "condop_repositories")

condop_repositories()
