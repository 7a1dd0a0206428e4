"""Lo que usan los cuadernos del curso."""
