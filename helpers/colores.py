"""Los colores del curso, tomados de la paleta de Okabe e Ito, apta para daltónicos."""

VERDE = "#009E73"
ROJO = "#D55E00"
AZUL = "#0072B2"
CELESTE = "#56B4E9"
NARANJA = "#E69F00"
MORADO = "#CC79A7"
GRIS = "#8A8F98"
TINTA = "#1F2328"

# Fondos de casilla: uno claro y otro oscuro, para que se distingan también sin ver el tono.
FONDO_ACIERTO = "#B7E8D0"
FONDO_ERROR = "#C23B22"
FONDO_NEUTRO = "#F0F2F5"
