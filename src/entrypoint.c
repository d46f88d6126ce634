// Registering the routines from C keeps the linker from dropping the Rust library.

void R_init_rustroc_extendr(void *dll);
void register_extendr_panic_hook(void);

void R_init_rustroc(void *dll) {
    register_extendr_panic_hook();
    R_init_rustroc_extendr(dll);
}
