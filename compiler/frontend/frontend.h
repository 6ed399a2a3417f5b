/* The front end interprets bytecode abstractly. Numbers become IR values; references stay here, as
 * a known object or a choice among a few, so calls are inlined and objects dissolve. */
#pragma once

#include "compiler/frontend/flow.h"
#include "compiler/passes/passes.h"

enum {
    MAX_CALL_DEPTH = 100,
    MAX_NESTING = 500,
    MAX_STEPS = 600000, /* Bytecodes interpreted, and slots merged in eights. */
    MAX_CHOICES = 256,  /* Objects that one reference may stand for. */
    MAX_INPUTS = 4096,
    MAX_PRIVATE_BYTES = 1 << 28,
};

/* An array that the kernel makes, with one IR array for each field of its elements. */
typedef struct Memory {
    Array **parts;
    const ClassFile *element_class; /* NULL for numbers. */
    const char *descriptor;
    Inst *length;
    const uint8_t *site;
} Memory;

typedef enum {
    REF_NULL,
    REF_INPUT,   /* Exists before the task: inputs[index]. */
    REF_VIRTUAL, /* Made by the task and held as values: the state's objects[index]. */
    REF_MEMORY,
    REF_OPAQUE, /* After an error, or beyond what the checker can see. With an index: an exception
                   on its way through `finally` handlers, unwindings[index - 1]. */
} RefKind;

typedef struct Ref {
    RefKind kind;
    int index;
    const Memory *memory;
} Ref;

/* A number, a reference or, when zeroed, nothing. A long or double is followed by nothing. */
typedef struct Value {
    Inst *number; /* With several refs: which of them it is. */
    const Ref *refs;
    int ref_count;
} Value;

typedef enum {
    SHAPE_INSTANCE,
    SHAPE_ARRAY,
    SHAPE_LAMBDA,   /* The fields are what it captured. */
    SHAPE_DEFERRED, /* Left for the host, if it is ever thrown. The fields are the operands. */
    SHAPE_HOLDER,   /* A StringBuilder or a Throwable: one field, with a deferred value. */
    SHAPE_ATOMIC,   /* An AtomicInteger: one field, with a Memory of one int. */
    SHAPE_FRAGMENT, /* A lane's share of a matrix. It never changes, and has no identity. */
} ShapeKind;

typedef struct Shape {
    ShapeKind kind;
    int field_count;
    const ClassFile *cls;   /* For a lambda, its interface. */
    const char *descriptor; /* An array's type; a deferred value's operand types, in parentheses. */
    const Field **fields;
    const void *site;         /* Shapes from one site are the same. */
    const Constant *call;     /* A lambda's InvokeDynamic entry. */
    const ClassFile *creator; /* The class whose code made the lambda. */
    Recipe recipe;            /* Without its args. */
} Shape;

/* Never changed once it is in a state, so states can share it. */
typedef struct Virtual {
    const Shape *shape;
    Value *fields;
} Virtual;

/* The locals and stacks of every frame, outermost first. */
typedef struct State {
    LIST(Value) slots;
    LIST(Virtual) objects;
} State;

typedef struct Arrival {
    State *state;
    Inst *jump;
} Arrival;

typedef struct Label {
    Inst *construct;
    LIST(Arrival) arrivals;
    struct Label *outer;
} Label;

typedef struct Frame {
    const Method *method;
    const Flow *flow;
    int base; /* Its first local in the state. */
    int pc;
    int depth;
    const Position *call_site;
    Label *exit, *restart;       /* For returns, and for tail calls to itself. */
    Label **forward, **backward; /* By node. */
    struct Frame *caller;
} Frame;

/* What is known of an input beyond what the program records. */
typedef struct Source {
    const Object *object;
    Inst *param; /* The number, or the array's length. */
    Array *array;
    bool is_constant; /* Reached from a static final field through final fields. */
} Source;

typedef struct DeviceField {
    const Object *object;
    const Field *field;
} DeviceField;

/* What one attempt learns for the next. */
typedef struct Lessons {
    LIST(DeviceField) written_fields;
    LIST(const uint8_t *) virtual_sites; /* Arrays that outlive a round of their loop. */
    LIST(Flow *) flows;
    bool keeps_whole_tiles, copies_at_once;
} Lessons;

typedef struct Frontend {
    Compilation *c;
    Arena *arena;
    World *world;
    Builder *b;
    State *state; /* NULL where nothing can reach. */
    Frame *frame;
    Label *labels; /* The innermost open one. */
    int task, steps, nesting;
    bool is_stopped, must_restart;
    Lessons *lessons;
    LIST(Source) sources; /* By input. */
    LIST(Shape *) shapes;
    LIST(const Method *) recursive;
    LIST(Label *) unwindings; /* Where each exception in flight goes once its handlers have run. */
    bool shares_tiles;
    Shape tile_shapes[2];
    InstList tile_witnesses; /* One at each store of a shared tile. */
} Frontend;

/* Returns NULL after reporting everything that keeps the tasks from a device. */
Function *frontend_run(Compilation *c);

/* frontend.c */
PRINTF_LIKE(3, 4) void refuse(Frontend *f, Finding finding, const char *format, ...);
/* The same, for an error after which nothing more can be learned. */
PRINTF_LIKE(3, 4) void give_up(Frontend *f, Finding finding, const char *format, ...);
void bad_bytecode(Frontend *f, const char *problem);
void count_steps(Frontend *f, int steps);
/* NULL after an error. */
const ClassFile *resolve_class(Frontend *f, const ClassFile *from, const char *name);
/* As the current method's class resolves it. */
const ClassFile *find_class(Frontend *f, const char *name);
/* The entry, if it has one of the two tags. NULL after an error. */
const Constant *expect_constant(Frontend *f, int index, ConstantTag tag, ConstantTag other_tag);
bool is_user_method(const Method *method);

/* faults.c */
Inst *checked_index(Frontend *f, Inst *index, Inst *length, FaultKind kind, const char *array);
Inst *checked_divisor(Frontend *f, Inst *divisor);
/* Ends the current path. */
void raise_fault(Frontend *f, Site site, Inst **values, int count);
/* Raises it only when `condition` holds. */
void raise_if(Frontend *f, Inst *condition, Site site);
/* Throws on the exception that a `finally` handler was entered with. False for any other. */
bool rethrow(Frontend *f, Ref ref);

/* state.c */
State *copy_state(Frontend *f, const State *state);
Value number_value(Inst *number);
Value ref_value(Frontend *f, Ref ref);
Value null_value(Frontend *f);
/* A value of the descriptor's type about which nothing is known. */
Value opaque_value(Frontend *f, const char *descriptor);
Value zero_value(Frontend *f, const char *descriptor);
void push_slot(Frontend *f, Value value);
void push(Frontend *f, Value value);
void push_number(Frontend *f, Inst *number);
/* The slot that has `depth` others above it. */
Value *peek(Frontend *f, int depth);
void drop(Frontend *f, int slots);
Inst *pop_number(Frontend *f, Type type);
Value pop_ref(Frontend *f);
Value pop_typed(Frontend *f, const char *descriptor);
/* Pops a method's parameters into a new array, after `leading` empty places. */
Value *pop_arguments(Frontend *f, const char *descriptor, int leading, int *count);
Value new_virtual(Frontend *f, const Shape *shape, Value *fields);
/* NULL unless the reference is a virtual object. Valid until the next object is made. */
const Virtual *virtual_of(const Frontend *f, Ref ref);
bool is_fragment(const Frontend *f, Ref ref);
void set_virtual_field(Frontend *f, Ref ref, int index, Value value);
bool same_ref(Ref a, Ref b);
/* Whether the reference is its alternative number `index`. */
Inst *is_alternative(Frontend *f, Value value, int index);
Value select_value(Frontend *f, Inst *condition, Value yes, Value no);

/* choices.c */
void narrow_choices(Frontend *f);

/* merge.c */
void open_label(Frontend *f, Label *label);
void jump_to(Frontend *f, Label *label);
/* Goes on from everything that has jumped to the label. */
void close_label(Frontend *f, Label *label);
typedef void (*Action)(Frontend *f, const void *context);
/* Runs `body`, which jumps to `label` to go round, until the state at the top is general enough.
 * `header` is NULL for a loop of tail calls. */
void run_loop(Frontend *f, Label *label, const Node *header, Action body);
/* Runs the action once for each alternative of a reference on the stack, with that slot narrowed
 * to it, and merges the outcomes. */
void for_each_alternative(Frontend *f, int depth, Action action, const void *context);
/* The same, but null raises NullPointerException. */
void for_each_object(Frontend *f, int depth, Action action, const void *context);

/* control.c */
/* Interprets a method whose arguments are on the stack, and leaves its result there. */
void inline_method(Frontend *f, const Method *method);
const Flow *cached_flow(Frontend *f, const Method *method, int entry_pc);
/* Interprets a handler of `owner`, which is the current frame or one of its callers. */
void run_handler(Frontend *f, const Frame *owner, const Flow *flow, Value exception);
Inst *compare_numbers(Frontend *f, int opcode, int test);

/* interpret.c */
void interpret(Frontend *f, const Bytecode *code);

/* inputs.c */
Value argument_value(Frontend *f, int index, const char *descriptor);
/* `parent` is -1 for a static field. */
Value read_input_field(Frontend *f, int parent, const Field *field);
/* The index of one element that stands for them all, when the checker cannot count them. */
enum { ANY_ELEMENT = -1 };
Value read_input_element(Frontend *f, int parent, int index);
/* The one-element array that holds a number field on the device. NULL if the attempt restarts. */
Array *field_on_device(Frontend *f, int parent, const Field *field);
/* The length of an array of references, on which the program then relies. -1 if unknown. */
int64_t pinned_length(Frontend *f, int input);
void name_value(Frontend *f, Value value, const char *name);

/* objects.c */
const Shape *instance_shape(Frontend *f, const ClassFile *cls);
void new_object(Frontend *f, const ClassFile *cls);
void access_field(Frontend *f, const Bytecode *code);
/* Replaces the object on top of the stack by its field. */
void load_field(Frontend *f, const Field *field);
void test_type(Frontend *f, const Bytecode *code);
/* Runs TornadoNativeArray(length, elementBytes) by giving the object private memory. */
void construct_native_array(Frontend *f);
/* The memory of a native array that the kernel made, or NULL. */
const Memory *private_native_array(const Frontend *f, Ref ref);
/* NULL for an array, a deferred value or an opaque one. */
const ClassFile *class_of(const Frontend *f, Ref ref);
Inst *is_instance(Frontend *f, Ref ref, const char *type_name);
Inst *same_object(Frontend *f, Value a, Value b);
/* Boxes a number of the primitive type `letter`. */
Value box(Frontend *f, char letter, Inst *number);
/* Replaces the box on top of the stack by its number. */
void unbox(Frontend *f, char letter);

/* arrays.c */
typedef struct Elements {
    Array *array;
    Inst *length;
    FaultKind fault;
} Elements;
/* False unless the reference is an array of numbers in memory. */
bool elements_of(Frontend *f, Ref ref, Elements *elements);
Inst *element_index(Frontend *f, const Elements *elements, Inst *index);
Value new_memory(Frontend *f, const char *descriptor, Space space, Inst *length);
Value new_java_array(Frontend *f, const char *descriptor, Inst *const *lengths, int dimensions);
/* NULL unless the reference is a Java array. */
const char *array_type(const Frontend *f, Ref ref);
void array_length(Frontend *f, const void *unused);
/* `code` is the Bytecode. */
void load_element(Frontend *f, const void *code);
void store_element(Frontend *f, const void *code);
void copy_elements(Frontend *f);
void clone_array(Frontend *f);

/* calls.c */
typedef struct Call {
    int opcode;
    const ClassFile *from;
    const char *owner, *name, *descriptor;
} Call;
void invoke(Frontend *f, const Call *call);
/* Pops a call's operands and pushes an opaque result. */
void skip_call(Frontend *f, const Call *call);

/* Reports a use of a JDK class that has no place on a device, and returns true for one. */
bool refuse_class(Frontend *f, const char *class_name, const char *member);

/* dynamic.c */
void invoke_dynamic(Frontend *f, const Bytecode *code);
void invoke_lambda(Frontend *f, const Call *call, Virtual lambda);

/* intrinsics.c */
/* Returns false if the method is ordinary code. */
bool invoke_intrinsic(Frontend *f, const Call *call);
bool read_context_field(Frontend *f, const Field *field);

/* tensor_cores.c */
/* Returns false if the method of KernelContext is none of these. */
bool invoke_tensor_core(Frontend *f, const Call *call);
/* Whether the code writes an array that an asynchronous copy may still be reading. */
bool writes_source_of_copy(const Function *function);

/* shared_tiles.c */
bool invoke_shared_tile(Frontend *f, const Call *call);
/* Whether a subgroup's lanes store each tile together, having made it from the same elements. */
bool lanes_agree_on_tiles(const Frontend *f);

/* records.c: each takes the receiver, and for `equals` the other object, from the stack. */
void hash_record(Frontend *f, const Bootstrap *components);
void compare_records(Frontend *f, const Bootstrap *components);

/* printing.c */
void print_formatted(Frontend *f);

/* deferred.c */
Value deferred_string(Frontend *f, const char *text, size_t length);
Value deferred_concat(Frontend *f, const void *site, const char *types, Value *parts, int count);
/* Takes over a call that builds text or an exception. */
bool defer_call(Frontend *f, const Call *call);
void throw_exception(Frontend *f);
void raise_illegal_argument(Frontend *f, Inst *condition, const char *message);
