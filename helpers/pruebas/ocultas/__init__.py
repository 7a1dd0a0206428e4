"""Compara una respuesta con la versión correcta en muchos casos. No va en el ZIP del alumno."""
