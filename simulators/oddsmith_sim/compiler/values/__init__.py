"""What compiled rules can do with records, lists, dicts and sets."""
