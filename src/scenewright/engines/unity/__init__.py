"""Unity projects, read and edited straight from their files."""
