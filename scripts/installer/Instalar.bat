@echo off
rem Sets up a private Python, and hands over to install.py.
rem No blocks in brackets: a bracket in the user's name or in this folder's would end them.
chcp 65001 >nul
setlocal
title Mesa del curso de clasificadores
set "HERE=%~dp0programa"
set "OURS=%LOCALAPPDATA%\Clasificadores"
set "READY=%OURS%\python\listo-@PYTHON@"

if not exist "%HERE%\install.py" goto still_zipped
if not exist "%READY%" goto get_python
"%OURS%\python\python.exe" -I -c "import sqlite3, ssl" 2>nul
if "%ERRORLEVEL%"=="0" goto go_on

:get_python
echo Vamos a instalar la mesa del curso de clasificadores. No cierres esta ventana.
echo Descargando Python...
if exist "%OURS%\python" rmdir /s /q "%OURS%\python"
if exist "%OURS%\python" goto in_use
if not exist "%OURS%" mkdir "%OURS%"
call :create "%OURS%\descargas\conda"
if exist "%READY%" goto go_on
rem micromamba cannot use a cache whose path has an accent, as the user's name may.
set "SPARE=%ProgramData%\Clasificadores-%RANDOM%%RANDOM%"
if exist "%SPARE%" goto no_python
if exist "%OURS%\python" rmdir /s /q "%OURS%\python"
call :create "%SPARE%"
rmdir /s /q "%SPARE%"
if not exist "%READY%" goto no_python

:go_on
"%OURS%\python\python.exe" -I -X utf8 "%HERE%\install.py"
if not "%ERRORLEVEL%"=="0" goto stop
exit /b 0

:create
"%HERE%\micromamba.exe" create --no-rc --yes --always-copy --root-prefix %1 --prefix "%OURS%\python" --override-channels --channel conda-forge python=@PYTHON@ pip >>"%OURS%\registro.txt" 2>&1
if "%ERRORLEVEL%"=="0" echo.>"%READY%"
exit /b

:still_zipped
echo Primero hay que descomprimir el ZIP. Pulsa en él con el botón derecho, elige «Extraer todo»,
echo y haz doble clic en «Instalar» dentro de la carpeta nueva.
goto stop

:in_use
echo La mesa sigue abierta. Cierra su ventana negra, y haz doble clic otra vez en «Instalar».
goto stop

:no_python
echo.
echo No se ha podido descargar Python. Comprueba la conexión a internet y que quedan 2 GB libres.
echo Si estás en la red de tu centro, prueba en otra; si el antivirus ha avisado de algo, mira qué dice.
echo Después haz doble clic otra vez en «Instalar»: seguirá por donde iba.
echo El detalle técnico está en "%OURS%\registro.txt"

:stop
echo.
pause
exit /b 1
