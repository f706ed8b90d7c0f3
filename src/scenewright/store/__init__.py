"""Files, transactions and history."""
