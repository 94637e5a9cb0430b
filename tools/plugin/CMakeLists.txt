add_custom_target(plugins)
