#include "generator/catalogue/dialect.h"

#include "base/text.h"
#include "ir/layout.h"

#include <stdlib.h>

static const char sweep_types[] =
    "i1,i8,i16,i32,i64,i128,i256,half,bfloat,float,double,fp128,"
    "<2 x i1>,<2 x i8>,<2 x i16>,<2 x i32>,<2 x i64>,<2 x i128>,<2 x half>,<2 x bfloat>,<2 x float>,<2 x "
    "double>,"
    "<4 x i1>,<4 x i8>,<4 x i16>,<4 x i32>,<4 x half>,<4 x bfloat>,<4 x float>,<4 x double>,"
    "<3 x i32>,<3 x half>,<3 x float>,<8 x i16>,<8 x half>,<8 x float>,<16 x i8>,<1 x i32>,<1 x float>";
static const char odd_types[] =
    "i4,i12,i24,i33,i65,<8 x bfloat>,<1 x i64>,<1 x double>,<2 x fp128>,<3 x i8>,<3 x i16>,<3 x bfloat>,"
    "<4 x i64>,<5 x i32>,<5 x float>,<6 x half>,<8 x i1>,<8 x i8>,<8 x i32>,<16 x i1>";
static const char register_types[] = "i32,float,i64,half,i16,double,<4 x float>,<4 x i32>,<2 x half>,<2 x "
                                     "i32>,<2 x float>,<4 x half>,<2 x i16>,"
                                     "<8 x i16>,bfloat,<2 x bfloat>,<3 x i32>,<8 x i32>,<16 x i8>,i8";
static const char scalable_types[] =
    "<vscale x 4 x i32>,<vscale x 4 x float>,<vscale x 16 x i8>,<vscale x 8 x i16>,"
    "<vscale x 2 x i64>,<vscale x 8 x half>,<vscale x 2 x double>,<vscale x 4 x i1>,"
    "<vscale x 1 x i8>";

static unsigned layout_number(const char *layout, const char *pattern, unsigned otherwise)
{
    g_autofree char *digits = text_capture(layout, pattern);
    return digits ? strtoul(digits, NULL, 10) : otherwise;
}

Dialect dialect_new(const char *triple, const char *layout, int major)
{
    Dialect dialect = {backend_for_triple(triple), text_intern(triple), text_intern(layout), major};
    dialect.alloca_space = layout_number(layout, "-A(\\d+)", 0);
    dialect.program_space = layout_number(layout, "-P(\\d+)", 0);
    for (char *at = (char *)dialect.backend->address_spaces; at && *at;) {
        dialect.spaces[dialect.space_count++] = strtoul(at, &at, 10);
    }
    dialect.common_space_count = dialect.space_count += !dialect.backend->lacks_flat_memory;
    for (const RareSpace *space = dialect.backend->rare_spaces; space && space->number; space++) {
        dialect.spaces[dialect.space_count] = space->number;
        dialect.space_count += major >= space->since;
    }
    return dialect;
}

const RareSpace *dialect_rare_space(const Dialect *dialect, unsigned address_space)
{
    for (const RareSpace *space = dialect->backend->rare_spaces; space && space->number; space++) {
        if (space->number == address_space) {
            return space;
        }
    }
    return NULL;
}

unsigned dialect_pointer_bits(const Dialect *dialect, unsigned address_space)
{
    return 8 * layout_size(layout_of(dialect->layout), type_pointer(address_space));
}

unsigned dialect_index_bits(const Dialect *dialect, unsigned address_space)
{
    return layout_index_bits(layout_of(dialect->layout), address_space);
}

bool dialect_has_space(const Dialect *dialect, unsigned address_space)
{
    for (unsigned i = 0; i < dialect->space_count; i++) {
        if (dialect->spaces[i] == address_space) {
            return true;
        }
    }
    return false;
}

bool dialect_is_writable(const Dialect *dialect, unsigned address_space)
{
    const RareSpace *rare = dialect_rare_space(dialect, address_space);
    return rare ? !rare->is_constant
                : !address_space || (int)address_space != dialect->backend->constant_space;
}

GPtrArray *dialect_types(const Dialect *dialect, TypeSet set)
{
    GPtrArray *types = type_list(set == TYPES_REGISTER ? register_types : sweep_types);
    g_ptr_array_extend_and_steal(types, type_list(set == TYPES_GENERIC ? odd_types : ""));
    g_ptr_array_extend_and_steal(types,
                                 type_list(dialect->backend->has_scalable_vectors ? scalable_types : ""));
    const char *own = dialect->backend->own_types;
    g_ptr_array_extend_and_steal(types, type_list(own && set != TYPES_REGISTER ? own : ""));
    for (unsigned i = 0; i < dialect->space_count; i++) {
        g_ptr_array_add(types, (gpointer)type_pointer(dialect->spaces[i]));
    }
    return types;
}
