"""Pictures with no engine and no GPU: draw items in, an image and an id buffer out."""
