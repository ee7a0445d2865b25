# A script that makes unbraid(1) from the program's own help.
# Usage: cmake -D program=FILE -D template=FILE -D page=FILE -D version=TEXT -D release_day=DATE -P ManPage.cmake

# Adds the help of `unbraid COMMAND` to `help`, as roff.
function(add_help)
  execute_process(COMMAND ${program} ${ARGN} --help OUTPUT_VARIABLE text COMMAND_ERROR_IS_FATAL ANY)
  string(REPLACE "\\" "\\e" text "\n${text}")
  string(REGEX REPLACE "\n([A-Z][A-Za-z ]+):\n" "\n.SS \\1\n" text "${text}")
  string(REGEX REPLACE "\n  (-[^ \n]+( [A-Z|/]+)?)[ \n]+" "\n.TP\n.B \\1\n" text "${text}")
  string(REGEX REPLACE "\n  +(unbraid)" "\n.br\n\\1" text "${text}")
  string(REGEX REPLACE "\n\n+" "\n.PP\n" text "${text}")
  string(REPLACE ".PP\n.SS" ".SS" text "${text}")
  string(REPLACE "-" "\\-" text "${text}")
  string(STRIP "${text}" text)
  set(help "${help}${text}" PARENT_SCOPE)
endfunction()

add_help()
string(REGEX MATCHALL "\nunbraid [a-z]+  +[A-Z]" lines "${help}")
foreach(line IN LISTS lines)
  string(REGEX REPLACE "\nunbraid ([a-z]+).*" "\\1" command "${line}")
  string(TOUPPER ${command} heading)
  string(APPEND help "\n.SH UNBRAID ${heading}\n")
  add_help(${command})
endforeach()
configure_file(${template} ${page} @ONLY)
