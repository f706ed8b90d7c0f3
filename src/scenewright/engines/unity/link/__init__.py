"""The link to an open Unity Editor, whose other side is the package in unity-package/."""
