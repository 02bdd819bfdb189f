"""Teaching a room: handouts, syllabi, hand-ins and the JupyterLab server."""
