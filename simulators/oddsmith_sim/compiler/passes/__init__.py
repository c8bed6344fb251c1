"""Types and lowers one rule, with our checks and our words for what fails."""
