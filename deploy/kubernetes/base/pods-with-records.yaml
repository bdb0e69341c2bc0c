# The gateway keeps no records, so it never sees this Secret.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: any
spec:
  template:
    spec:
      containers:
        - name: turnstone
          env:
            - name: TURNSTONE_DATABASE_URL
              valueFrom:
                secretKeyRef: { name: turnstone, key: database-url }
