; Installs for one user, so it needs no administrator.
Target amd64-unicode
Name Stumpwise
OutFile "${OUT}"
RequestExecutionLevel user
SetCompressor /SOLID lzma
InstallDir "$LOCALAPPDATA\Programs\Stumpwise"
BrandingText "Stumpwise ${VERSION}"

!define LISTING "Software\Microsoft\Windows\CurrentVersion\Uninstall\Stumpwise"
!define MUI_ICON "${APP}/stumpwise.ico"
!define MUI_UNICON "${APP}/stumpwise.ico"
!define MUI_FINISHPAGE_RUN "$INSTDIR\Stumpwise.exe"
!include MUI2.nsh
!insertmacro MUI_PAGE_WELCOME
!insertmacro MUI_PAGE_INSTFILES
!insertmacro MUI_PAGE_FINISH
!insertmacro MUI_UNPAGE_CONFIRM
!insertmacro MUI_UNPAGE_INSTFILES
!insertmacro MUI_LANGUAGE English
!insertmacro MUI_LANGUAGE SimpChinese
LangString RUNNING ${LANG_ENGLISH} "Stumpwise is running. Close it, then try again."
LangString RUNNING ${LANG_SIMPCHINESE} "Stumpwise 正在运行。请先关闭，然后重试。"

; Only what an installer put there: the user may keep files in this folder.
!macro REMOVE_PROGRAM
  retry:
  ClearErrors
  Delete "$INSTDIR\runtime\python313.dll"  ; fails while the program runs
  IfErrors 0 closed
    MessageBox MB_RETRYCANCEL $(RUNNING) /SD IDCANCEL IDRETRY retry
    Abort
  closed:
  RMDir /r "$INSTDIR\runtime"
  RMDir /r "$INSTDIR\licences"
  Delete "$INSTDIR\Stumpwise.exe"
  Delete "$INSTDIR\stumpwise-cli.exe"
  Delete "$INSTDIR\stumpwise.ico"
  Delete "$INSTDIR\Uninstall.exe"
!macroend

!macro ASSOCIATE ENDING KIND TITLE
  WriteRegStr HKCU "Software\Classes\${ENDING}" "" "${KIND}"
  WriteRegStr HKCU "Software\Classes\${KIND}" "" "${TITLE}"
  WriteRegStr HKCU "Software\Classes\${KIND}\DefaultIcon" "" "$INSTDIR\stumpwise.ico"
  WriteRegStr HKCU "Software\Classes\${KIND}\shell\open\command" "" '"$INSTDIR\Stumpwise.exe" "%1"'
!macroend

!define REFRESH_ICONS "System::Call 'shell32::SHChangeNotify(i 0x8000000, i 0, p 0, p 0)'"

Section
  !insertmacro REMOVE_PROGRAM
  SetOutPath $INSTDIR
  File /r "${APP}/*"
  WriteUninstaller "$INSTDIR\Uninstall.exe"
  CreateShortcut "$SMPROGRAMS\Stumpwise.lnk" "$INSTDIR\Stumpwise.exe"
  !insertmacro ASSOCIATE .stumpwise Stumpwise.Model "Stumpwise model"
  !insertmacro ASSOCIATE .stumpwise-project Stumpwise.Project "Stumpwise project (patient data)"
  ${REFRESH_ICONS}
  WriteRegStr HKCU "${LISTING}" DisplayName Stumpwise
  WriteRegStr HKCU "${LISTING}" DisplayVersion "${VERSION}"
  WriteRegStr HKCU "${LISTING}" DisplayIcon "$INSTDIR\stumpwise.ico"
  WriteRegStr HKCU "${LISTING}" UninstallString '"$INSTDIR\Uninstall.exe"'
  WriteRegDWORD HKCU "${LISTING}" NoModify 1
  WriteRegDWORD HKCU "${LISTING}" NoRepair 1
SectionEnd

Section Uninstall
  !insertmacro REMOVE_PROGRAM
  RMDir $INSTDIR  ; only if it is empty
  Delete "$SMPROGRAMS\Stumpwise.lnk"
  DeleteRegKey HKCU "Software\Classes\.stumpwise"
  DeleteRegKey HKCU "Software\Classes\.stumpwise-project"
  DeleteRegKey HKCU "Software\Classes\Stumpwise.Model"
  DeleteRegKey HKCU "Software\Classes\Stumpwise.Project"
  DeleteRegKey HKCU "${LISTING}"
  ${REFRESH_ICONS}
SectionEnd
