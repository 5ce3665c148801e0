from tests.running_bot import alice, auto_group, bot, bruno, group  # noqa: F401
