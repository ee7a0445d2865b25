#include "model/import/pickle.h"

#include <map>

#include "dsp/base/error.h"
#include "dsp/base/text.h"

namespace unbraid {
namespace {

/// The stack machine that a pickle is a program for. Opcodes have the names that Python's pickletools gives
/// them.
class PickleMachine {
 public:
  PickleMachine(std::string_view bytes, std::deque<PickleValue>& values) : rest_(bytes), values_(values) {}

  PickleValue* run() {
    for (Index step = 0; step < kMaxPickleSteps; ++step) {
      const auto opcode = static_cast<unsigned char>(take(1).front());
      if (opcode == '.') return pop();  // STOP
      float_run_ = opcode == 'G' ? float_run_ + 1 : 0;
      if (!push_constant(opcode) && !build(opcode) && !rearrange(opcode)) {
        throw Error(concat("its pickle has an unknown instruction, number ", int{opcode}));
      }
    }
    throw Error(concat("its pickle is past the limit of ", kMaxPickleSteps, " instructions"));
  }

 private:
  using Kind = PickleValue::Kind;
  using Values = std::vector<PickleValue*>;

  static Error damaged() { return Error("its pickle is damaged"); }

  std::string_view take(std::uint64_t count) {
    if (count > rest_.size()) throw Error("its pickle is cut off");
    const std::string_view taken = rest_.substr(0, count);
    rest_.remove_prefix(count);
    return taken;
  }

  std::uint64_t take_unsigned(std::uint64_t bytes) {
    std::uint64_t value = 0;
    int shift = 0;
    for (const char byte : take(bytes)) {
      value |= std::uint64_t{static_cast<unsigned char>(byte)} << shift;
      shift += 8;
    }
    return value;
  }

  std::string_view take_line() {
    const std::string_view line = take(rest_.find('\n'));
    take(1);
    return line;
  }

  bool push(PickleValue value) {
    stack_.push_back(&values_.emplace_back(std::move(value)));
    return true;
  }
  bool push_integer(std::uint64_t value) { return push({Kind::integer, static_cast<std::int64_t>(value)}); }
  bool push_text(int length_bytes) {
    return push({.kind = Kind::text, .text = take(take_unsigned(length_bytes))});
  }
  bool push_items(Kind kind, Values items) { return push({.kind = kind, .items = std::move(items)}); }

  bool push_signed(std::uint64_t bytes) {
    if (bytes > 8) return push({.text = take(bytes)});
    const std::uint64_t sign = bytes > 0 ? std::uint64_t{1} << (8 * bytes - 1) : 0;
    return push_integer((take_unsigned(bytes) ^ sign) - sign);
  }

  bool push_real() {
    constexpr std::size_t kInstructionBytes = 9;
    std::uint64_t bits = 0;
    for (const char byte : take(8)) bits = bits << 8 | static_cast<unsigned char>(byte);
    // They go in pairs, so that the keys and values of a dictionary stay in step.
    while (float_run_ >= kMaxPickleFloatRun && rest_.size() > kInstructionBytes && rest_.front() == 'G' &&
           rest_[kInstructionBytes] == 'G') {
      take(2 * kInstructionBytes);
    }
    return push({Kind::real, static_cast<std::int64_t>(bits)});
  }

  Values pop(std::size_t count) {
    if (count > stack_.size()) throw damaged();
    Values top(stack_.end() - static_cast<Index>(count), stack_.end());
    stack_.resize(stack_.size() - count);
    return top;
  }
  PickleValue* pop() { return pop(1).front(); }

  Values pop_to_mark() {
    if (marks_.empty()) throw damaged();
    const std::size_t mark = marks_.back();
    marks_.pop_back();
    return pop(stack_.size() - mark);
  }

  PickleValue& top() {
    if (stack_.empty()) throw damaged();
    return *stack_.back();
  }

  bool extend_top(Values PickleValue::* list, const Values& added) {
    (top().*list).insert((top().*list).end(), added.begin(), added.end());
    return true;
  }

  bool recall(std::uint64_t key) {
    const auto found = memo_.find(key);
    if (found == memo_.end()) throw damaged();
    stack_.push_back(found->second);
    return true;
  }

  // clang-format off
  bool push_constant(unsigned char opcode) {
    switch (opcode) {
      case 'N': return push({Kind::none});                         // NONE
      case '}': return push({});                                   // EMPTY_DICT
      case 'G': return push_real();                                // BINFLOAT
      case 0x88: return push({Kind::boolean, 1});                  // NEWTRUE
      case 0x89: return push({Kind::boolean, 0});                  // NEWFALSE
      case 'K': return push_integer(take_unsigned(1));             // BININT1
      case 'M': return push_integer(take_unsigned(2));             // BININT2
      case 'J': return push_signed(4);                             // BININT
      case 0x8a: return push_signed(take_unsigned(1));             // LONG1
      case 0x8b: return push_signed(take_unsigned(4));             // LONG4
      case 0x8c: case 'U': case 'C': return push_text(1);          // SHORT_BIN: UNICODE, STRING, BYTES
      case 'X': case 'T': case 'B': return push_text(4);           // BIN: UNICODE, STRING, BYTES
      case 0x8d: case 0x8e: case 0x96: return push_text(8);        // BINUNICODE8, BINBYTES8, BYTEARRAY8
      case ')': case ']': case 0x8f: return push({Kind::sequence});  // EMPTY: TUPLE, LIST, SET
      case 'c': {                                                  // GLOBAL
        const std::string_view module = take_line();
        return push({.kind = Kind::global, .text = take_line(), .module = module});
      }
      default: return false;
    }
  }

  bool build(unsigned char opcode) {
    switch (opcode) {
      case 't': case 0x91: return push_items(Kind::sequence, pop_to_mark());                // TUPLE, FROZENSET
      case 0x85: case 0x86: case 0x87: return push_items(Kind::sequence, pop(opcode - 0x84));  // TUPLE1 to 3
      case 'R': case 0x81: return push_items(Kind::call, pop(2));                           // REDUCE, NEWOBJ
      case 0x92: return push_items(Kind::call, pop(3));                                     // NEWOBJ_EX
      case 'Q': return push_items(Kind::persistent_id, pop(1));                             // BINPERSID
      case 'a': return extend_top(&PickleValue::items, pop(1));                             // APPEND
      case 'e': case 0x90: return extend_top(&PickleValue::items, pop_to_mark());           // APPENDS, ADDITEMS
      case 's': return extend_top(&PickleValue::entries, pop(2));                           // SETITEM
      case 'u': return extend_top(&PickleValue::entries, pop_to_mark());                    // SETITEMS
      case 0x93: {                                                                          // STACK_GLOBAL
        const Values names = pop(2);
        return push({.kind = Kind::global, .text = names[1]->text, .module = names[0]->text});
      }
      default: return false;
    }
  }

  bool rearrange(unsigned char opcode) {
    switch (opcode) {
      case 0x80: take(1); break;                           // PROTO
      case 0x95: take(8); break;                           // FRAME
      case '(': marks_.push_back(stack_.size()); break;    // MARK
      case '0': case 'b': pop(); break;                    // POP, and BUILD, whose state nothing here needs
      case '1': pop_to_mark(); break;                      // POP_MARK
      case '2': stack_.push_back(&top()); break;           // DUP
      case 'q': memo_[take_unsigned(1)] = &top(); break;   // BINPUT
      case 'r': memo_[take_unsigned(4)] = &top(); break;   // LONG_BINPUT
      case 0x94: memo_.emplace(memo_.size(), &top()); break;  // MEMOIZE
      case 'h': return recall(take_unsigned(1));           // BINGET
      case 'j': return recall(take_unsigned(4));           // LONG_BINGET
      default: return false;
    }
    return true;
  }
  // clang-format on

  std::string_view rest_;
  std::deque<PickleValue>& values_;
  Values stack_;
  Index float_run_ = 0;
  std::vector<std::size_t> marks_;
  std::map<std::uint64_t, PickleValue*> memo_;
};

}  // namespace

Pickle::Pickle(std::string_view bytes) : root_(PickleMachine(bytes, values_).run()) {}

}  // namespace unbraid
