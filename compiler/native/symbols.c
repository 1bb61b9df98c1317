/* The symbol tables of 64-bit ELF objects and of `ar` archives of them. What is damaged has no symbols. */
#include "compiler/native/foreign.h"

#include <ar.h>
#include <elf.h>
#include <string.h>

static bool read_at(Blob file, uint64_t offset, void *to, size_t size) {
    if (offset > file.size || size > file.size - offset) return false;
    memcpy(to, file.bytes + offset, size);
    return true;
}

static bool read_section(Blob file, const Elf64_Ehdr *header, uint32_t index, Elf64_Shdr *section) {
    return read_at(file, header->e_shoff + index * sizeof *section, section, sizeof *section);
}

/* Whether this section puts absolute addresses of 32 bits into code or data. */
static bool has_short_addresses(Blob file, const Elf64_Ehdr *header, const Elf64_Shdr *section) {
    Elf64_Shdr target;
    if (header->e_machine != EM_X86_64 || section->sh_type != SHT_RELA ||
        !read_section(file, header, section->sh_info, &target) || !(target.sh_flags & SHF_ALLOC))
        return false;
    Elf64_Rela entry;
    for (uint64_t at = 0; at < section->sh_size && read_at(file, section->sh_offset + at, &entry, sizeof entry);
         at += sizeof entry)
        if (ELF64_R_TYPE(entry.r_info) == R_X86_64_32 || ELF64_R_TYPE(entry.r_info) == R_X86_64_32S) return true;
    return false;
}

static Symbols read_object(Arena *arena, Blob file) {
    Symbols symbols = {0};
    Elf64_Ehdr header;
    Elf64_Shdr table, names;
    if (!read_at(file, 0, &header, sizeof header) || memcmp(header.e_ident, ELFMAG, SELFMAG) != 0 ||
        header.e_ident[EI_CLASS] != ELFCLASS64)
        return symbols;
    for (uint32_t i = 0; i < header.e_shnum && read_section(file, &header, i, &table); i++) {
        symbols.needs_low_addresses |= has_short_addresses(file, &header, &table);
        if (table.sh_type != SHT_SYMTAB || !read_section(file, &header, table.sh_link, &names)) continue;
        Elf64_Sym symbol;
        for (uint64_t at = 0; at < table.sh_size && read_at(file, table.sh_offset + at, &symbol, sizeof symbol);
             at += sizeof symbol) {
            uint64_t offset = names.sh_offset + symbol.st_name;
            if (ELF64_ST_BIND(symbol.st_info) == STB_LOCAL || offset >= file.size) continue;
            const char *name =
                arena_string(arena, file.bytes + offset, strnlen(file.bytes + offset, file.size - offset));
            if (symbol.st_shndx != SHN_UNDEF)
                PUSH(arena, symbols.defined, name);
            else if (ELF64_ST_BIND(symbol.st_info) == STB_GLOBAL)
                PUSH(arena, symbols.undefined, name);
        }
    }
    return symbols;
}

void read_symbols(Arena *arena, Blob file, SymbolsVector *objects) {
    if (file.size < SARMAG || memcmp(file.bytes, ARMAG, SARMAG) != 0) {
        PUSH(arena, *objects, read_object(arena, file));
        return;
    }
    struct ar_hdr member;
    for (uint64_t at = SARMAG; read_at(file, at, &member, sizeof member);) {
        uint64_t size = strtoull(arena_string(arena, member.ar_size, sizeof member.ar_size), NULL, 10);
        at += sizeof member;
        if (size > file.size - at) return;
        PUSH(arena, *objects, read_object(arena, (Blob){file.path, file.bytes + at, size}));
        at += size + size % 2;
    }
}
