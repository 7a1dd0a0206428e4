"""Lo que el alumno ve cuando algo falla: tarjetas en lugar de trazas."""
