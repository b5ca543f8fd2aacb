#![no_main]

kubewire_fuzz::target!(watch_encoder);
