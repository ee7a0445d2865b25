; The installer, for one user and with no administrator. packaging/windows.sh defines VERSION, STAGE, ICON and OUTPUT.

Target amd64-unicode
ManifestDPIAware true
RequestExecutionLevel user
SetCompressor /SOLID lzma

!include LogicLib.nsh
!include MUI2.nsh
!include WinMessages.nsh
!include WordFunc.nsh

!define UNINSTALL_KEY "Software\Microsoft\Windows\CurrentVersion\Uninstall\Unbraid"

Name Unbraid
OutFile "${OUTPUT}"
InstallDir "$LOCALAPPDATA\Programs\Unbraid"
InstallDirRegKey HKCU "${UNINSTALL_KEY}" InstallLocation
BrandingText "Unbraid ${VERSION}"

!define MUI_ICON "${ICON}"
!define MUI_UNICON "${ICON}"
!define MUI_FINISHPAGE_TEXT "To split a song, open a new terminal and type:$\r$\n$\r$\nunbraid song.mp3"
!define MUI_UNCONFIRMPAGE_TEXT_TOP "Your stems, models and settings will stay where they are."
!insertmacro MUI_PAGE_COMPONENTS
!insertmacro MUI_PAGE_DIRECTORY
!insertmacro MUI_PAGE_INSTFILES
!insertmacro MUI_PAGE_FINISH
!insertmacro MUI_UNPAGE_CONFIRM
!insertmacro MUI_UNPAGE_INSTFILES
!insertmacro MUI_LANGUAGE English

; Leaves the user's PATH in $0, and "" in $1 if it is too long for this installer's strings to change without harm.
!macro ReadPath
  StrCpy $2 0
  ; Asks for its size in bytes, under HKEY_CURRENT_USER and unexpanded.
  System::Call 'advapi32::RegGetValueW(p -2147483647, w "Environment", w "Path", i 0x1000ffff, p 0, p 0, *i 0 r2)'
  StrLen $3 "$INSTDIR"
  IntOp $2 $2 / 2
  IntOp $2 $2 + $3
  IntOp $2 $2 + 16
  ReadRegStr $0 HKCU Environment Path
  StrCpy $1 ""
  ${If} $2 < ${NSIS_MAX_STRLEN}
    StrCpy $1 fits
  ${EndIf}
!macroend

!macro AnnouncePath
  SendMessage ${HWND_BROADCAST} ${WM_SETTINGCHANGE} 0 "STR:Environment" /TIMEOUT=2000
!macroend

Section "The command line" programs
  SectionIn RO
  SetOutPath "$INSTDIR"
  File /r "${STAGE}/*"
  WriteUninstaller "$INSTDIR\uninstall.exe"

  WriteRegStr HKCU "Software\Unbraid" Programs "$INSTDIR\bin"  ; which find_program reads

  WriteRegStr HKCU "${UNINSTALL_KEY}" DisplayName Unbraid
  WriteRegStr HKCU "${UNINSTALL_KEY}" DisplayVersion "${VERSION}"
  WriteRegStr HKCU "${UNINSTALL_KEY}" DisplayIcon "$INSTDIR\bin\unbraid.exe"
  WriteRegStr HKCU "${UNINSTALL_KEY}" InstallLocation "$INSTDIR"
  WriteRegStr HKCU "${UNINSTALL_KEY}" UninstallString '"$INSTDIR\uninstall.exe"'
  WriteRegStr HKCU "${UNINSTALL_KEY}" QuietUninstallString '"$INSTDIR\uninstall.exe" /S'
  WriteRegDWORD HKCU "${UNINSTALL_KEY}" NoModify 1
  WriteRegDWORD HKCU "${UNINSTALL_KEY}" NoRepair 1
SectionEnd

Section "Add to the PATH" path
  !insertmacro ReadPath
  ${WordReplace} ";$0;" ";$INSTDIR\bin;" ";" "+" $2
  ${If} $1 == ""
    DetailPrint "Your PATH is too long to change safely. Add $INSTDIR\bin to it yourself."
  ${ElseIf} $0 == ""
    WriteRegExpandStr HKCU Environment Path "$INSTDIR\bin"
  ${ElseIf} $2 == ";$0;"
    WriteRegExpandStr HKCU Environment Path "$0;$INSTDIR\bin"
  ${EndIf}
  !insertmacro AnnouncePath
SectionEnd

!insertmacro MUI_FUNCTION_DESCRIPTION_BEGIN
  !insertmacro MUI_DESCRIPTION_TEXT ${programs} "Splits songs into stems, from a terminal."
  !insertmacro MUI_DESCRIPTION_TEXT ${path} "Lets you type unbraid in any terminal."
!insertmacro MUI_FUNCTION_DESCRIPTION_END

Section Uninstall
  !include "${STAGE}.nsh"
  Delete "$INSTDIR\uninstall.exe"
  RMDir "$INSTDIR"

  !insertmacro ReadPath
  ${WordReplace} ";$0;" ";$INSTDIR\bin;" ";" "+" $2
  ${If} $1 != ""
  ${AndIf} $2 != ";$0;"
    StrCpy $2 $2 -1 1
    WriteRegExpandStr HKCU Environment Path $2
    !insertmacro AnnouncePath
  ${EndIf}

  DeleteRegKey HKCU "Software\Unbraid"
  DeleteRegKey HKCU "${UNINSTALL_KEY}"
SectionEnd
