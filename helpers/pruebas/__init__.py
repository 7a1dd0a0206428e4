"""Las comprobaciones que comparten las pruebas visibles y las ocultas."""
