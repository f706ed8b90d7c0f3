"""Serialized fields: their types, how reads show them and how writes convert them."""
