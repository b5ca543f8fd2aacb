mod differences;
mod examples;
mod generated;
mod objects;
