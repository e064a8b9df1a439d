// Exceptions, templates, virtual calls, an alias, inline assembly and a jump table: IR with much around the code.
struct Shape {
    virtual ~Shape() {}
    virtual int area() const = 0;
};

template <class T> struct Square : Shape {
    T side;
    explicit Square(T length) : side(length) {}
    int area() const override
    {
        __atomic_thread_fence(__ATOMIC_SEQ_CST);
        return side * side;
    }
};

struct Guard {
    Guard();
    ~Guard();
};
Guard::Guard() {}

void visit(const Shape &shape, const char *name);

namespace geometry {
int measure(int side, int *counter)
{
    Guard guard;
    Square<int> square(side);
    asm volatile("nop" : "+r"(side));
    try {
        switch (side) {
        case 1: visit(square, "one; \"quoted\" }"); break;
        case 2: visit(square, "two"); side += 7; break;
        case 5: side *= *counter; break;
        default: visit(square, "many"); break;
        }
    } catch (int code) {
        __atomic_thread_fence(__ATOMIC_ACQUIRE);
        return code;
    }
    return side;
}
}
