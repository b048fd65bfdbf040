# A project of its own, so that the main one runs without Python.
skills: [skills]
