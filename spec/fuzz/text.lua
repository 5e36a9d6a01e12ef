local rows = "20.25,21.5,-2.275e1\n20.5,NaN,\n1.234567890123456789e+01,\u{2212}1,0.5\n"
return {
  (rows .. "\n"):rep(4),
  "\u{FEFF}Units = Temperature (C)\r\nTime = 171:13:18:39.264\r\n\r\n" .. rows,
  "[Settings]\nImageWidth=2\nImageHeight=2\nCommaValue=0x2C\nTempUnit=\xB0C\n"
    .. "[Data]\n1,5;2,5;\n1.003,5;4;\n",
  "File:,a\n\nFrame 1,1.5,2\n,3,4\nFrame 2,1.5,2\n,3,4\nTime: 0.5 s\nFrame 3,1",
  ("y/x\t1\t2\t3\r1\t5.5\t6.5\t7.5\r2\t5.5\t6.5\t7.5\r3\t1 234.5\t1\t1\r"):rep(2),
  ',0,1,2\n0,"1,234.5","2",3\n1,4,5,6\n# a note\n',
  ("3,2\n" .. rows):rep(3),
  "[Settings]\nms=40,5\n[Data]\n987;990\n1.023;1.100\n",
  "Bild 1;21,977;21,969\n;21,982;22,004\n\nBild 2;32,962;32,947\n;1e39;32,940\n",
  "8 123,8 130\n8 121,8 131\n",
  "20,15,21,05\n20,25,21,15\n",
  "\xFF\xFE" .. rows:gsub("[\128-\255]", ""):gsub(".", "%0\0"),
}
