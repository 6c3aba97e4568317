from stream_pefhc.cli.main import main

raise SystemExit(main())
