/* Each byte knows the value that it is part of, so that a loose lane or a pointer survives a store and a
 * load. */
#include "values/reference/memory.h"

#include <string.h>

enum {
    MAX_OBJECTS = 512,
    MAX_OBJECT_BYTES = 1 << 16,
    MAX_VALUE_BYTES = MAX_LANES * BITS_WIDTH / 8,
    CHUNK_BYTES = 32, /* in which bytes without a type are handled */
};

typedef struct {
    const Datum *value; /* may be NULL */
    guint8 byte;
    guint8 marks;
    bool is_known;
    bool is_read;
    bool is_written;
} Cell;

struct Memory {
    const Layout *layout;
    GPtrArray *objects;
    GPtrArray *values;     /* of Datum */
    guint constant_values; /* how many of them belong to constants */
    Drawing *drawing;
    GPtrArray *inputs;
};

static void free_object(gpointer data)
{
    Object *object = data;
    g_array_unref(object->cells);
    g_free(object);
}

Memory *memory_new(const Layout *layout)
{
    Memory *memory = g_new(Memory, 1);
    *memory =
        (Memory){layout, g_ptr_array_new_with_free_func(free_object), g_ptr_array_new_with_free_func(g_free)};
    return memory;
}

void memory_free(Memory *memory)
{
    g_ptr_array_unref(memory->objects);
    g_ptr_array_unref(memory->values);
    g_free(memory);
}

void memory_start(Memory *memory, Drawing *drawing, GPtrArray *inputs)
{
    memory->constant_values = memory->drawing ? memory->constant_values : memory->values->len;
    memory->drawing = drawing;
    memory->inputs = inputs;
    g_ptr_array_set_size(memory->values, (gint)memory->constant_values);
    while (memory->objects->len && !memory_object(memory, memory->objects->len)->is_constant) {
        g_ptr_array_remove_index(memory->objects, memory->objects->len - 1);
    }
}

Lane memory_add(Memory *memory, Object model)
{
    if (memory->objects->len == MAX_OBJECTS || model.size > MAX_OBJECT_BYTES) {
        return (Lane){0};
    }
    model.cells = g_array_new(FALSE, TRUE, sizeof(Cell));
    g_ptr_array_add(memory->objects, g_memdup2(&model, sizeof model));
    return (Lane){.kind = LANE_EXACT, .object = memory->objects->len};
}

guint memory_object_count(const Memory *memory)
{
    return memory->objects->len;
}

Object *memory_object(const Memory *memory, guint number)
{
    return number && number <= memory->objects->len ? memory->objects->pdata[number - 1] : NULL;
}

Object *memory_find(const Memory *memory, const Lane *pointer, size_t size, size_t alignment)
{
    Object *object = pointer->kind == LANE_EXACT ? memory_object(memory, pointer->object) : NULL;
    guint64 offset = pointer->bits.word[0];
    if (!object || object->is_dead || offset > object->size || size > object->size - offset ||
        alignment > object->alignment || offset % MAX(alignment, 1)) {
        return NULL;
    }
    object->extent = MAX(object->extent, offset + size);
    return object;
}

void memory_forget(Object *object)
{
    g_array_set_size(object->cells, 0);
}

static Object *open_object(const Memory *memory, const Lane *pointer, size_t size, size_t alignment,
                           unsigned access)
{
    Object *object = memory_find(memory, pointer, size, alignment);
    if (!object || object->denied & access) {
        return NULL;
    }
    if (object->cells->len <= object->extent) {
        g_array_set_size(object->cells, object->extent + 1);
    }
    return object;
}

static Cell *cells_at(const Object *object, size_t offset)
{
    return &g_array_index(object->cells, Cell, offset);
}

static const Type *bytes_type(size_t count)
{
    static const Type *types[CHUNK_BYTES + 1];
    if (!types[count]) {
        types[count] = count > 1 ? type_format("<%zu x i8>", count) : type_of("i8");
    }
    return types[count];
}

/* Addresses are not known, and the LangRef leaves open where a vector of an odd size has its padding. */
static bool has_known_bytes(const Type *type)
{
    return type->scalar->kind != TYPE_POINTER && !(type_is_vector(type) && type_bits(type) % 8);
}

static void place(Memory *memory, const Object *object, Datum *value)
{
    static guint8 bytes[MAX_VALUE_BYTES];
    const Type *type = value->type;
    size_t size = layout_size(memory->layout, type);
    bool is_known = has_known_bytes(type);
    if (is_known) {
        lanes_encode(memory->layout, type, value->lanes, bytes);
    }
    /* Lanes that share bytes are not told apart, and the padding of an odd integer is not known. */
    bool shares_bytes = type->scalar->bits % 8 != 0;
    for (unsigned i = 0; shares_bytes && i < value->count; i++) {
        is_known &= value->lanes[i].kind == LANE_EXACT && type_bits(type) % 8 == 0;
    }
    Cell *cells = cells_at(object, value->offset);
    for (size_t i = 0; i < size; i++) {
        const Lane *lane = &value->lanes[i * value->count / size];
        cells[i].value = value;
        cells[i].byte = bytes[i];
        cells[i].marks = lane_marks_as_bits(lane, type->scalar);
        cells[i].is_known = is_known && lane->kind == LANE_EXACT;
    }
    g_ptr_array_add(memory->values, value);
}

static Datum *datum_in(const Object *object, size_t offset, const Type *type, const Lane *lanes)
{
    Datum *datum = datum_new(object->name, type, lanes);
    datum->parameter = object->parameter;
    datum->offset = offset;
    return datum;
}

static void draw(Memory *memory, const Object *object, size_t offset, const Type *type)
{
    Datum *input = datum_in(object, offset, type, NULL);
    drawing_fill(memory->drawing, input);
    g_ptr_array_add(memory->inputs, input);
    place(memory, object, datum_in(object, offset, type, input->lanes));
}

static void draw_untouched(Memory *memory, const Object *object, size_t offset, const Type *type, size_t size)
{
    Cell *cells = cells_at(object, offset);
    size_t untouched = 0;
    for (size_t i = 0; i < size; i++) {
        untouched += !cells[i].is_read && !cells[i].is_written;
    }
    if (untouched == size) {
        draw(memory, object, offset, type);
    }
    for (size_t i = 0; untouched && i < size; i++) {
        if (untouched < size && !cells[i].is_read && !cells[i].is_written) {
            draw(memory, object, offset + i, bytes_type(1));
        }
        cells[i].is_read = true;
    }
}

/* The value that starts there, if nothing has overwritten part of it. */
static const Datum *whole_value(const Memory *memory, const Object *object, size_t offset)
{
    const Cell *cells = cells_at(object, offset);
    const Datum *value = cells->value && cells->value->offset == offset ? cells->value : NULL;
    for (size_t i = 0, size = value ? layout_size(memory->layout, value->type) : 0; i < size; i++) {
        if (cells[i].value != value) {
            return NULL;
        }
    }
    return value;
}

static void assemble(const Memory *memory, const Cell *cells, const Type *type, Lane *lanes)
{
    static guint8 bytes[MAX_VALUE_BYTES];
    unsigned count = lanes_count(type);
    size_t width = type->scalar->bits;
    /* An odd size may only be read as it was written. */
    if (!has_known_bytes(type) || type_bits(type) % 8) {
        memset(lanes, 0, count * sizeof *lanes);
        return;
    }
    for (size_t i = 0; i < count * width / 8; i++) {
        bytes[i] = cells[i].byte;
    }
    lanes_decode(memory->layout, type, bytes, lanes);
    for (unsigned lane = 0; lane < count; lane++) {
        for (size_t i = lane * width / 8; i * 8 < (lane + 1) * width; i++) {
            lanes[lane].kind = cells[i].is_known ? lanes[lane].kind : LANE_ANY;
            lanes[lane].marks |= cells[i].marks;
        }
    }
}

static void read_value(Memory *memory, const Object *object, size_t offset, const Type *type, Lane *lanes)
{
    if (type_is_aggregate(type)) {
        for (unsigned i = 0; i < type->count; lanes += lanes_count(type_member(type, i++))) {
            read_value(memory, object, offset + layout_offset(memory->layout, type, i), type_member(type, i),
                       lanes);
        }
        return;
    }
    if (object->name && has_known_bytes(type)) {
        draw_untouched(memory, object, offset, type, layout_size(memory->layout, type));
    }
    const Datum *value = whole_value(memory, object, offset);
    if (value && value->type == type) {
        memcpy(lanes, value->lanes, value->count * sizeof *lanes);
    } else {
        assemble(memory, cells_at(object, offset), type, lanes);
    }
}

static void write_value(Memory *memory, const Object *object, size_t offset, const Type *type,
                        const Lane *lanes)
{
    if (!type_is_aggregate(type)) {
        place(memory, object, datum_in(object, offset, type, lanes));
        return;
    }
    for (unsigned i = 0; i < type->count; lanes += lanes_count(type_member(type, i++))) {
        write_value(memory, object, offset + layout_offset(memory->layout, type, i), type_member(type, i),
                    lanes);
    }
}

bool memory_load(Memory *memory, const Lane *pointer, const Type *type, size_t alignment, Lane *lanes)
{
    const Object *object =
        open_object(memory, pointer, layout_size(memory->layout, type), alignment, ACCESS_READ);
    if (object) {
        read_value(memory, object, pointer->bits.word[0], type, lanes);
    }
    return object != NULL;
}

bool memory_store(Memory *memory, const Lane *pointer, const Type *type, size_t alignment, const Lane *lanes)
{
    size_t size = layout_size(memory->layout, type);
    const Object *object = open_object(memory, pointer, size, alignment, ACCESS_WRITE);
    if (!object) {
        return false;
    }
    for (size_t i = 0; i < size; i++) {
        *cells_at(object, pointer->bits.word[0] + i) = (Cell){.is_written = true};
    }
    /* Lanes that share bytes are stored as one integer, which any of them poisons. */
    g_autofree Lane *spoilt = NULL;
    for (unsigned i = 0; !spoilt && type_is_vector(type) && type->scalar->bits % 8 && i < type->count; i++) {
        if (lanes[i].kind == LANE_ANY) {
            spoilt = g_new(Lane, type->count);
            for (unsigned k = 0; k < type->count; k++) {
                spoilt[k] = lanes[i];
            }
        }
    }
    write_value(memory, object, pointer->bits.word[0], type, spoilt ? spoilt : lanes);
    return true;
}

/* With `step` 0, the one chunk of lanes is repeated. */
static bool store_bytes(Memory *memory, Lane to, const Lane *lanes, size_t size, size_t step)
{
    bool is_defined = true;
    for (size_t done = 0; is_defined && done < size; done += CHUNK_BYTES, to.bits.word[0] += CHUNK_BYTES) {
        is_defined =
            memory_store(memory, &to, bytes_type(MIN(size - done, CHUNK_BYTES)), 1, lanes + done * step);
    }
    return is_defined;
}

bool memory_move(Memory *memory, const Lane *to, const Lane *from, size_t size)
{
    const Object *source = open_object(memory, from, size, 1, ACCESS_READ);
    if (!source) {
        return false;
    }
    g_autofree Lane *lanes = g_new(Lane, size);
    for (size_t done = 0; done < size; done += CHUNK_BYTES) {
        read_value(memory, source, from->bits.word[0] + done, bytes_type(MIN(size - done, CHUNK_BYTES)),
                   lanes + done);
    }
    return store_bytes(memory, *to, lanes, size, 1);
}

bool memory_fill(Memory *memory, const Lane *to, const Lane *byte, size_t size)
{
    Lane lanes[CHUNK_BYTES];
    for (size_t i = 0; i < CHUNK_BYTES; i++) {
        lanes[i] = *byte;
    }
    return store_bytes(memory, *to, lanes, size, 0);
}

/* The stored value that starts there, if its bytes can be checked as that value. */
static const Datum *checkable_value(const Memory *memory, const Object *object, size_t offset)
{
    const Datum *value = whole_value(memory, object, offset);
    bool shares_bytes = value && type_is_vector(value->type) && value->type->scalar->bits % 8;
    return value && has_known_bytes(value->type) && (!shares_bytes || cells_at(object, offset)->is_known)
               ? value
               : NULL;
}

static void collect(const Memory *memory, const Object *object, GPtrArray *outputs)
{
    for (size_t offset = 0, size; offset < object->cells->len; offset += size) {
        const Cell *cells = cells_at(object, offset);
        size = 1;
        if (!cells->is_written) {
            continue;
        }
        const Datum *value = checkable_value(memory, object, offset);
        while (!value && size < CHUNK_BYTES && cells[size].is_written &&
               !checkable_value(memory, object, offset + size)) {
            size++;
        }
        Datum *output =
            datum_in(object, offset, value ? value->type : bytes_type(size), value ? value->lanes : NULL);
        if (!value) {
            assemble(memory, cells, output->type, output->lanes);
        }
        size = layout_size(memory->layout, output->type);
        g_ptr_array_add(outputs, output);
    }
}

void memory_collect(const Memory *memory, GPtrArray *outputs)
{
    for (guint i = 0; i < memory->objects->len; i++) {
        const Object *object = memory->objects->pdata[i];
        if (object->name) {
            collect(memory, object, outputs);
        }
    }
}
