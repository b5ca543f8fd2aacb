#![no_main]

kubewire_fuzz::target!(list_encoder);
