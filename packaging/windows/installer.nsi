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
!define CLASSES "Software\Classes"
; The user's own folder of plugins, which the VST3 specification has hosts search first.
!define BUNDLE "$LOCALAPPDATA\Programs\Common\VST3\Unbraid.vst3"

Name Unbraid
OutFile "${OUTPUT}"
InstallDir "$LOCALAPPDATA\Programs\Unbraid"
InstallDirRegKey HKCU "${UNINSTALL_KEY}" InstallLocation
BrandingText "Unbraid ${VERSION}"

!define MUI_ICON "${ICON}"
!define MUI_UNICON "${ICON}"
!define MUI_FINISHPAGE_RUN "$INSTDIR\bin\unbraid-gui.exe"
!define MUI_UNCONFIRMPAGE_TEXT_TOP "Your projects, stems, captures, models and settings will stay where they are."
!insertmacro MUI_PAGE_COMPONENTS
!insertmacro MUI_PAGE_DIRECTORY
!insertmacro MUI_PAGE_INSTFILES
!insertmacro MUI_PAGE_FINISH
!insertmacro MUI_UNPAGE_CONFIRM
!insertmacro MUI_UNPAGE_INSTFILES
!insertmacro MUI_LANGUAGE English

!macro EachAudioType action
  !insertmacro ${action} .aiff
  !insertmacro ${action} .flac
  !insertmacro ${action} .m4a
  !insertmacro ${action} .mp3
  !insertmacro ${action} .ogg
  !insertmacro ${action} .opus
  !insertmacro ${action} .wav
!macroend

; Under "Open with" only: the user's player stays the default.
!macro OfferToOpen extension
  WriteRegStr HKCU "${CLASSES}\${extension}\OpenWithProgids" Unbraid.Audio ""
!macroend

!macro WithdrawOffer extension
  DeleteRegValue HKCU "${CLASSES}\${extension}\OpenWithProgids" Unbraid.Audio
!macroend

!macro RegisterType id title
  WriteRegStr HKCU "${CLASSES}\${id}" "" "${title}"
  WriteRegStr HKCU "${CLASSES}\${id}\DefaultIcon" "" "$INSTDIR\bin\unbraid-gui.exe,0"
  WriteRegStr HKCU "${CLASSES}\${id}\shell\open\command" "" '"$INSTDIR\bin\unbraid-gui.exe" "%1"'
!macroend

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

!macro AnnounceChanges
  SendMessage ${HWND_BROADCAST} ${WM_SETTINGCHANGE} 0 "STR:Environment" /TIMEOUT=2000
  System::Call 'shell32::SHChangeNotify(i 0x08000000, i 0, p 0, p 0)'
!macroend

Section "The editor and the command line" programs
  SectionIn RO
  SetOutPath "$INSTDIR"
  File /r /x Unbraid.vst3 "${STAGE}/*"
  WriteUninstaller "$INSTDIR\uninstall.exe"
  SetOutPath "$MUSIC"  ; where the shortcut starts
  CreateShortcut "$SMPROGRAMS\Unbraid.lnk" "$INSTDIR\bin\unbraid-gui.exe"

  WriteRegStr HKCU "Software\Unbraid" Programs "$INSTDIR\bin"  ; by which the plugin finds them
  !insertmacro RegisterType Unbraid.Project "Unbraid project"
  !insertmacro RegisterType Unbraid.Audio "Audio"
  WriteRegStr HKCU "${CLASSES}\.unbraid" "" Unbraid.Project
  !insertmacro EachAudioType OfferToOpen

  WriteRegStr HKCU "${UNINSTALL_KEY}" DisplayName Unbraid
  WriteRegStr HKCU "${UNINSTALL_KEY}" DisplayVersion "${VERSION}"
  WriteRegStr HKCU "${UNINSTALL_KEY}" DisplayIcon "$INSTDIR\bin\unbraid-gui.exe"
  WriteRegStr HKCU "${UNINSTALL_KEY}" InstallLocation "$INSTDIR"
  WriteRegStr HKCU "${UNINSTALL_KEY}" UninstallString '"$INSTDIR\uninstall.exe"'
  WriteRegStr HKCU "${UNINSTALL_KEY}" QuietUninstallString '"$INSTDIR\uninstall.exe" /S'
  WriteRegDWORD HKCU "${UNINSTALL_KEY}" NoModify 1
  WriteRegDWORD HKCU "${UNINSTALL_KEY}" NoRepair 1
SectionEnd

Section "The VST3 plugin" plugin
  SetOutPath "${BUNDLE}\Contents\x86_64-win"
  File "${STAGE}/Unbraid.vst3/Contents/x86_64-win/Unbraid.vst3"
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
SectionEnd

Section -announce
  SetOutPath "$MUSIC"  ; where the editor starts, if the last page runs it
  !insertmacro AnnounceChanges
SectionEnd

!insertmacro MUI_FUNCTION_DESCRIPTION_BEGIN
  !insertmacro MUI_DESCRIPTION_TEXT ${programs} "Split songs into stems, then hear, repair and export them."
  !insertmacro MUI_DESCRIPTION_TEXT ${plugin} "Stems inside your DAW."
  !insertmacro MUI_DESCRIPTION_TEXT ${path} "Lets you type unbraid in any terminal."
!insertmacro MUI_FUNCTION_DESCRIPTION_END

Section Uninstall
  !include "${STAGE}.nsh"
  Delete "$INSTDIR\uninstall.exe"
  RMDir "$INSTDIR"
  Delete "${BUNDLE}\Contents\x86_64-win\Unbraid.vst3"
  RMDir "${BUNDLE}\Contents\x86_64-win"
  RMDir "${BUNDLE}\Contents"
  RMDir "${BUNDLE}"
  Delete "$SMPROGRAMS\Unbraid.lnk"

  !insertmacro ReadPath
  ${WordReplace} ";$0;" ";$INSTDIR\bin;" ";" "+" $2
  ${If} $1 != ""
  ${AndIf} $2 != ";$0;"
    StrCpy $2 $2 -1 1
    WriteRegExpandStr HKCU Environment Path $2
  ${EndIf}

  !insertmacro EachAudioType WithdrawOffer
  ReadRegStr $0 HKCU "${CLASSES}\.unbraid" ""
  ${If} $0 == Unbraid.Project
    DeleteRegKey HKCU "${CLASSES}\.unbraid"
  ${EndIf}
  DeleteRegKey HKCU "${CLASSES}\Unbraid.Project"
  DeleteRegKey HKCU "${CLASSES}\Unbraid.Audio"
  DeleteRegKey HKCU "Software\Unbraid"
  DeleteRegKey HKCU "${UNINSTALL_KEY}"
  !insertmacro AnnounceChanges
SectionEnd
