; Stumpwise.exe: it has the icon and the version, and starts the window with no console.
Target amd64-unicode
OutFile "${APP}/Stumpwise.exe"
Icon "${APP}/stumpwise.ico"
RequestExecutionLevel user
SilentInstall silent
VIProductVersion "${VERSION}.0"
VIAddVersionKey FileDescription Stumpwise
VIAddVersionKey FileVersion "${VERSION}"
VIAddVersionKey LegalCopyright "MIT licence"

!include FileFunc.nsh

Section
  ${GetParameters} $0
  Exec '"$EXEDIR\runtime\pythonw.exe" -m stumpwise.main $0'
  IfErrors 0 +2
    MessageBox MB_ICONSTOP "Stumpwise cannot find its runtime folder. If it came as a zip, unpack all of it first."
SectionEnd
