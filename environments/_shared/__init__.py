"""The machinery that several environments share: a browser, 3D scenes, a sandbox, a workbench and games."""
