mod wins;
