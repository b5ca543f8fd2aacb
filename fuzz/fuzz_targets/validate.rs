#![no_main]

kubewire_fuzz::target!(validate);
