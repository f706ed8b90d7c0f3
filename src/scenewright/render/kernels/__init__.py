"""The compiled inner loops. They check no index: `render.tables` hands them only what is in range."""
