"""What the C# of a project and its libraries says of their components and resources."""
