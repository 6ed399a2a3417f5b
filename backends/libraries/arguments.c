#include "backends/libraries/arguments.h"

#define HUGE_VOLUME (INT64_C(1) << 60)

void require(Arguments *in, bool holds, const char *format, ...) {
    if (holds || in->is_wrong)
        return;
    va_list args;
    va_start(args, format);
    diag_error(in->diags, "%s", arena_vprintf(in->diags->arena, format, args));
    va_end(args);
    in->is_wrong = true;
}

static const LibraryArg *read_any(Arguments *in, const char *name, const char *type) {
    static const LibraryArg nothing = {.type = "missing"};
    const LibraryArg *arg = in->next < in->count ? &in->args[in->next] : &nothing;
    in->next++;
    require(in, equals(arg->type, type), "%s must be of type %s, but it is %s", name, type,
            arg->type);
    return in->is_wrong ? &nothing : arg;
}

static Bits read_number(Arguments *in, const char *name, const char *type) {
    Bits bits = read_any(in, name, type)->bits;
    text_printf(&in->key, " %llx", (unsigned long long)bits);
    return bits;
}

static int64_t read_integer(Arguments *in, const char *name, const char *type, int64_t least) {
    long long value = (long long)read_number(in, name, type);
    text_printf(&in->sizes, "%s%s = %lld", in->sizes.length ? ", " : "", name, value);
    require(in, value >= least, "%s is %lld, and must be at least %lld", name, value,
            (long long)least);
    return in->is_wrong ? 1 : value;
}

int read_int(Arguments *in, const char *name, int least) {
    return (int)read_integer(in, name, "Integer", least);
}

int64_t read_stride(Arguments *in, const char *name) {
    return read_integer(in, name, "Long", 0);
}

float read_float(Arguments *in, const char *name) {
    return bits_f32(read_number(in, name, "Float"));
}

bool read_flag(Arguments *in, const char *name) {
    return read_number(in, name, "Boolean") != 0;
}

void read_array(Arguments *in, int role, const char *name, const ArrayType *type) {
    in->call->operands[role] = (LibraryOperand){.name = name, .arg = in->next};
    read_any(in, name, type->name);
}

void use_elements(Arguments *in, int role, const ArrayType *type, int64_t count) {
    if (in->is_wrong)
        return;
    LibraryOperand *operand = &in->call->operands[role];
    long long length = in->args[operand->arg].length;
    require(in, count <= length, "%s has %lld elements, and needs at least %lld for %s",
            operand->name, length, (long long)count, text_string(&in->sizes));
    operand->bytes = (size_t)count * (size_t)type->element_bytes;
}

void write_elements(Arguments *in, int64_t count) {
    in->call->fills_output =
        !in->is_wrong && count == in->args[in->call->operands[OPERAND_OUTPUT].arg].length;
}

int64_t volume(const int *sizes, int count) {
    int64_t product = 1;
    for (int i = 0; i < count; i++)
        product = sizes[i] && product > HUGE_VOLUME / sizes[i] ? HUGE_VOLUME : product * sizes[i];
    return product;
}
