"""The games, and the engine that plays them. Nothing here imports `oddsmith`."""
