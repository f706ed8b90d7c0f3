"""`scenewright link`: embedding the package, its self-test, and the server that Unity starts."""
