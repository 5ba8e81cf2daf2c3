"""What is minimised: models, losses, penalties and functions, in raw or scaled coordinates."""
