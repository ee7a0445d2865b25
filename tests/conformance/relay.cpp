#include "tests/conformance/relay.h"

#include <cstring>
#include <sstream>

#include "model/weights/json.h"
#include "tests/conformance/relay_operations.h"

namespace unbraid::conformance {
namespace {

/// "[%N = ]OPERATION(OPERAND, ..., KEY=VALUE, ...)[;]". A tuple is an operation with no name.
struct Statement {
  Index line;
  std::string target;
  std::string operation;
  std::vector<std::string> operands;
  std::map<std::string, std::string> attributes;
};

Statement parse_statement(Index number, std::string_view line) {
  Statement statement{number};
  if (line.starts_with('%')) {
    statement.target = line.substr(0, line.find(" = "));
    line.remove_prefix(std::min(statement.target.size() + 3, line.size()));
  }
  statement.operation = line.substr(0, line.find('('));
  std::string argument;
  int depth = 0;
  for (const char symbol : line.substr(std::min(statement.operation.size() + 1, line.size()))) {
    depth += symbol == '[' ? 1 : symbol == ']' ? -1 : 0;
    if (depth > 0 || (symbol != ',' && symbol != ')')) {
      if (symbol != ' ' && symbol != '"') argument += symbol;
      continue;
    }
    if (const std::size_t equals = argument.find('='); equals != std::string::npos) {
      statement.attributes[argument.substr(0, equals)] = argument.substr(equals + 1);
    } else if (!argument.starts_with("meta[relay.attrs")) {  // the text leaves those out, so defaults hold
      statement.operands.push_back(argument);
    }
    argument.clear();
  }
  return statement;
}

std::vector<Statement> parse_relay(std::string_view text) {
  std::vector<Statement> statements;
  std::istringstream lines{std::string(text)};
  Index number = 1;
  for (std::string line; std::getline(lines, line); ++number) {
    line.erase(0, line.find_first_not_of(" \t"));
    const bool frame = line.empty() || line.starts_with('+') || line.starts_with('}');
    if (!frame) statements.push_back(parse_statement(number, line));
  }
  return statements;
}

}  // namespace

Bindings read_bindings(std::string_view bytes) {
  std::size_t length = 0;
  std::memcpy(&length, bytes.data(), sizeof length);
  const nlohmann::json header = parse_json(bytes.substr(sizeof length, length));
  Bindings bindings;
  for (const auto& [name, entry] : header.items()) {
    const auto range = entry.at("data_offsets").get<Shape>();
    bindings[name] = decode_array(entry.at("dtype").get<std::string>(), entry.at("shape").get<Shape>(),
                                  bytes.substr(sizeof length + length + range[0], range[1] - range[0]));
  }
  return bindings;
}

Array run_relay(std::string_view text, const Bindings& bindings, Workspace& workspace) {
  const std::vector<Statement> statements = parse_relay(text);
  std::map<std::string, Index> last_use;
  for (const Statement& statement : statements) {
    for (const std::string& name : statement.operands) last_use[name] = statement.line;
  }
  std::map<std::string, std::vector<Array>> values{{"0", {Array{{}, {0}}}}};  // all are tuples, most of one
  for (const Statement& statement : statements) {
    naming_line(statement.line, [&] {
      RelayCall call{{}, statement.attributes, workspace};
      for (const std::string& name : statement.operands) {
        if (const auto bound = bindings.find(name); bound != bindings.end()) {
          call.operands.push_back(&bound->second);
          continue;
        }
        require(values.contains(name), name + " has no value");
        for (const Array& part : values[name]) call.operands.push_back(&part);
      }
      std::vector<Array>& result = values[statement.target];
      if (!statement.operation.empty())
        return void(result.push_back(run_operation(statement.operation, call)));
      for (const Array* part : call.operands) result.push_back(*part);
    });
    std::erase_if(values, [&](const auto& value) { return last_use[value.first] == statement.line; });
  }
  require(values.contains(""), "the function has no result");
  return values[""].front();
}

}  // namespace unbraid::conformance
