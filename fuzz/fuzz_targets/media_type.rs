#![no_main]

kubewire_fuzz::target!(media_type);
