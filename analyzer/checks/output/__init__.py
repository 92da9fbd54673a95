"""Results whose shape a program cannot rely on."""
