workspace(name = "heddle")

load("//third_party:repositories.bzl", "offline_rule_sets", "system_repositories")

offline_rule_sets()

system_repositories()
