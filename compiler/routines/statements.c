/* Statements as C. */
#include "compiler/routines/writer.h"

static Code write_condition(Writer *w, const Expr *condition) {
    count_uses(w, condition);
    return write_scalar(w, condition);
}

static void write_assignments(Writer *w, const Expr *left, const Expr *right) {
    count_uses(w, left);
    count_uses(w, right);
    if (left->kind != EXPR_TUPLE) {
        write_assignment(w, left, right);
        return;
    }
    const Item *outputs = right->kind == EXPR_TUPLE ? NULL : write_value(w, right, NULL).parts;
    FOR_EACH (i, left->as.items.count) {
        const Expr *target = left->as.items.items[i];
        if (target && outputs) write_store(w, target, outputs[i]);
        if (target && !outputs) write_assignment(w, target, right->as.items.items[i]);
    }
}

static void write_action(Writer *w, const Expr *call) {
    count_uses(w, call);
    const Expr *const *arguments = call->kind == EXPR_BUILTIN ? call->as.builtin.arguments.items : NULL;
    if (arguments && call->as.builtin.which == BUILTIN_ASSERT) {
        Block block = write_open(w, "if (!%s)", code_operand(w, write_scalar(w, arguments[0]), C_CALL));
        Code message = write_scalar(w, arguments[1]), level = code_as_whole(w, write_scalar(w, arguments[2]));
        write_line(w, "sim_assertion_failed(s, %d, %s, %s);", writer_site(w, call->span), level.text, message.text);
        write_close(w, block);
    } else if (arguments && call->as.builtin.which == BUILTIN_TERMINATE) {
        write_line(w, "sim_terminate(s, %s);", write_scalar(w, arguments[0]).text);
    } else {
        write_value(w, call, NULL);
    }
}

/* A later condition that needs lines of its own goes inside the else of the earlier ones. */
static void write_if(Writer *w, const Branch *branches, int32_t count) {
    VECTOR(Block) blocks = {0};
    Block block = write_open(w, "if (%s)", write_condition(w, branches[0].condition).text);
    write_statements(w, branches[0].body);
    for (int32_t i = 1; i < count; i++) {
        Block trial;
        w->indent--;
        Text earlier = writer_divert(w, &trial);
        Code condition = branches[i].condition ? write_condition(w, branches[i].condition) : (Code){0};
        const char *lines = writer_resume(w, earlier, trial);
        write_open(w, condition.text && !*lines ? "} else if (%s)" : "} else%.0s",
                   condition.text ? condition.text : "");
        if (*lines) {
            text_append(&w->text, lines);
            PUSH(w->arena, blocks, block);
            block = write_open(w, "if (%s)", condition.text);
        }
        write_statements(w, branches[i].body);
    }
    write_close(w, block);
    while (blocks.count > 0) write_close(w, blocks.items[--blocks.count]);
}

static void write_while(Writer *w, const Statement *statement) {
    Block loop;
    Text earlier = writer_divert(w, &loop);
    Code condition = write_condition(w, statement->as.loop.control);
    const char *lines = writer_resume(w, earlier, loop);
    loop = write_open(w, "while (%s)", *lines ? "1" : condition.text);
    text_append(&w->text, lines);
    if (*lines) write_line(w, "if (!%s) break;", code_operand(w, condition, C_CALL));
    write_work(w, statement->span);
    write_statements(w, statement->as.loop.body);
    write_close(w, loop);
}

static void write_statement(Writer *w, const Statement *statement) {
    switch (statement->kind) {
    case STATEMENT_ASSIGNMENT: write_assignments(w, statement->as.sides.left, statement->as.sides.right); break;
    case STATEMENT_CALL: write_action(w, statement->as.call); break;
    case STATEMENT_IF:
        if (statement->as.branches.count > 0 && !statement->as.branches.items[0].condition)
            write_statements(w, statement->as.branches.items[0].body);
        else if (statement->as.branches.count > 0)
            write_if(w, statement->as.branches.items, statement->as.branches.count);
        break;
    case STATEMENT_FOR: {
        count_uses(w, statement->as.loop.control);
        Block loop = write_iteration(w, statement->as.loop.iterator, statement->as.loop.control);
        write_statements(w, statement->as.loop.body);
        write_close(w, loop);
        break;
    }
    case STATEMENT_WHILE: write_while(w, statement); break;
    case STATEMENT_BREAK: write_line(w, "break;"); break;
    case STATEMENT_RETURN:
        write_line(w, "goto done;");
        w->has_return = true;
        break;
    case STATEMENT_EQUATION:
    case STATEMENT_WHEN:
        report_unsupported(w->unit->compilation, statement->span, "this statement in a function");
        break;
    }
}

void write_statements(Writer *w, StatementList statements) {
    const char *top = w->top;
    int32_t first_known = w->first_known, known_count = w->known.count;
    FOR_EACH (i, statements.count) {
        w->first_known = known_count;
        if (statements.items[i]->span.end) w->span = statements.items[i]->span;
        write_statement(w, statements.items[i]);
        w->top = top;
        w->known.count = known_count;
    }
    w->first_known = first_known;
}
