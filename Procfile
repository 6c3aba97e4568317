worker: exec pefhc worker
pairs: exec pefhc tail pairs --follow
dashboard: exec pefhc dashboard
